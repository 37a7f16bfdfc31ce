"""A module for each command, named after it.

The module's docstring is the command's summary. ``add_arguments(parser)`` declares its options, and ``run(args)`` does
its work. An option that is not given stays ``None``, so that the library's default holds.
"""
