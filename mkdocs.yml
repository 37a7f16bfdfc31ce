site_name: relang
site_description: Find a language's relatives and borrow their data
site_dir: build/site
strict: true
use_directory_urls: false
exclude_docs: |
  *.py
  __pycache__/
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: readthedocs
  navigation_depth: 2

markdown_extensions:
  - tables
  - toc: {permalink: true}
  - fenced_code

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [.]
          options:
            docstring_style: numpy
            docstring_options: {warn_unknown_params: false, warn_missing_types: false}
            docstring_section_style: list
            extensions: [docs/docstring_links.py]
            heading_level: 3
            inherited_members: false
            members_order: source
            merge_init_into_class: true
            separate_signature: true
            show_bases: false
            show_root_heading: true
            show_source: false
            filters: ["!^_"]

nav:
  - Start: index.md
  - Guides:
      - guides/500-sentences.md
      - guides/family-tree.md
      - guides/from-srilm-or-kenlm.md
      - guides/interpolation.md
      - guides/translation.md
      - guides/large-corpora.md
  - Methods:
      - methods/clustering.md
      - methods/letter-distances.md
      - methods/parallel-texts.md
      - methods/word-lists.md
      - methods/nearest.md
      - methods/mining.md
      - methods/orthography.md
      - methods/models.md
      - methods/comparing.md
      - methods/tasks.md
      - methods/borrowing.md
      - methods/transliteration.md
      - methods/selection.md
      - methods/borrowing-paper.md
      - methods/translation.md
      - methods/factored.md
  - Results: results.md
  - Reference:
      - reference/text.md
      - reference/tokenizers.md
      - reference/word-lists.md
      - reference/outputs.md
      - reference/exports.md
      - reference/command-line.md
      - reference/backends.md
      - reference/model-files.md
      - reference/rule-files.md
      - reference/cluster.md
      - reference/trees.md
      - reference/translation-systems.md
      - reference/limits.md
      - reference/benchmarks.md
      - reference/api.md
  - Architecture: architecture.md
