"""A model's words for other programs: keyboards and speech decoders. `export` is `LanguageModel.export`."""

from relang.tasks.exports.exporting import export

__all__ = ["export"]
