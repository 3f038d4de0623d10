site_name: fuzzylab
theme:
  name: readthedocs
  highlightjs: false
validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - A first model: index.md
  - Using models:
      - Table files and limits: files.md
      - Models: models.md
      - Explaining and editing: explaining.md
      - What you know already: knowledge.md
      - Thresholds and intervals: deciding.md
      - Exports: exports.md
      - From a file to SQL: credit.md
  - Research:
      - Composing algorithms: composing.md
      - Writing plugins: plugins.md
      - The kit: kit.md
      - New parts of a model: parts.md
      - More kinds, by example: components.md
      - Studies: studies.md
  - Methods:
      - compact: methods/compact.md
      - tsk: methods/tsk.md
      - EGLFP: methods/eglfp.md
      - Speed-ups: methods/speedups.md
      - Ishibuchi: methods/ishibuchi.md
      - Chi: methods/chi.md
      - FARC-HD: methods/farc_hd.md
      - FURIA: methods/furia.md
      - FH-GBML: methods/fh_gbml.md
      - ANFIS: methods/anfis.md
      - Tuning: methods/tuning.md
      - CHC: methods/chc.md
      - MOEA/D and NSGA-III: methods/schemes.md
      - Relevance and selection: methods/relevance.md
      - One-shot learners: methods/learners.md
      - Type-2 sets: methods/type2.md
      - Interpretability indices: methods/indices.md
  - Reference: reference.md
  - Comparison with other tools: comparison.md
  - Benchmarks: benchmarks.md
  - Architecture: architecture.md
