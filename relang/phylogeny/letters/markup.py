"""What a text from the web has besides its language: markup, addresses, @names and #tags.

They are the same in every language, and mostly English, so two strangers that both have them would look related.
"""

import html

import regex

# Of a tag's attributes, one must have a value, since many Bibles put speech between < and >, or << and >>.
_MARKUP = regex.compile(
    r"""
      <!-- [^\n]{0,1000}? -->
    | < (script|style) \b [^\n]{0,5000}? </\1>
    | <[!?] (?:doctype|xml) [^<>\n]*+ >
    | </? [a-z][a-z0-9:-]*+ (?: [ \t] [^<>=\n]++ = [^<>\n]*+ | [ \t]*+ /? ) >
    | \{\{ (?: [^{}\n]++ | \{\{ [^{}\n]*+ \}\} )*+ (?: \}\} | $ )  # A wiki's template, or its first line.
    | ^ [ ]*+ \| [\w -]++ = .*+  # One of its other lines.
    | \[\[ \w++ : [^\s\[\]] [^\[\]\n]*+ \]\]  # A wiki's picture or category.
    | \[\[ [^\[\]|\n]++ \|  # The page that a link leads to, before the words that are shown.
    | \[ /? (?:[biu]|url|img|quote|color|size|code) (?: = [^\[\]\n]*+ )? \]
    """,
    regex.VERBOSE | regex.IGNORECASE | regex.MULTILINE,
)
# Text that was escaped twice has &amp;lt; for <.
_ENTITY = regex.compile(r"&(?:amp;)*([A-Za-z]{2,10}|#[0-9]{1,7}|#[xX][0-9A-Fa-f]{1,6});")
# An address ends at a space or, in a script without spaces, where the text goes on.
_ADDRESS = regex.compile(
    r"""
    (?<![A-Za-z0-9_.+-])
    (?: (?i: https?:// | ftp:// | www\. )
      | [A-Za-z0-9_.+-]++ (?: @ [A-Za-z0-9-]++ \. [A-Za-z] | (?<= \.[a-z]{2,3} ) / | (?<= \.(?:com|org|net) \.? ) )
    )
    [^\s<>\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=SA}]*+
    """,
    regex.VERBOSE,
)
#: Every address has one of these. Looking for them is many times as fast as looking for addresses.
_SIGN_OF_ADDRESS = regex.compile(r"\.[A-Za-z0-9]|://")
# Within a word, @ and # may be letters. Their full-width forms never are.
_NAME_OR_TAG = regex.compile(r"[@#＠＃](?<!\w[@#])\w++(?:[.@#-]\w++)*+")


def without_markup(text: str) -> str:
    """The text with a space for each tag, address, @name and #tag, and with its entities decoded. Lines stay lines.

    Examples
    --------
    >>> without_markup('<p class="x">Caf&eacute; con @ana: https://example.org/news #coffee</p>').split()
    ['Café', 'con', ':']
    """
    text = _ENTITY.sub(lambda entity: html.unescape(f"&{entity[1]};").replace("\n", " "), text)
    if any(opener in text for opener in "<[{|"):
        text = _MARKUP.sub(" ", text)
    if _SIGN_OF_ADDRESS.search(text):
        text = "\n".join(
            _ADDRESS.sub(" ", line) if _SIGN_OF_ADDRESS.search(line) else line for line in text.split("\n")
        )
    return _NAME_OR_TAG.sub(" ", text)
