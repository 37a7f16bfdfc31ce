"""How a result shows itself in a notebook."""

from html import escape


def notebook_view(caption: str, html: str) -> str:
    """Plain text above some HTML. Jupyter is told not to read dollar signs in either as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(caption)}</p>{html}</div>'
