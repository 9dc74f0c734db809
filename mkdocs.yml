site_name: kibitz
site_description: Learns chess, shogi or gomoku from saved games, and coaches you.
site_dir: build/site
# The site then also works when it is opened from a folder.
use_directory_urls: false
exclude_docs: "*.dot"
hooks: [tools/site_hooks.py]
watch: [CHANGELOG.md, CONTRIBUTING.md]

theme:
  name: material
  # Otherwise every page would fetch its fonts from Google.
  font: false
  features: [content.code.copy, navigation.footer, navigation.tabs, search.highlight]
  palette:
    - { media: "(prefers-color-scheme: light)", scheme: default, primary: teal }
    - { media: "(prefers-color-scheme: dark)", scheme: slate, primary: teal }

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  # Headings get the same anchors as on GitHub.
  - toc:
      permalink: true
      toc_depth: 3
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }

# With --strict, each of these warnings fails the build.
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Start:
      - README.md
      - guides/install.md
      - CHANGELOG.md
      - CONTRIBUTING.md
  - Tutorials:
      - tutorials/review-and-practise.md
      - tutorials/first-model.md
      - tutorials/engine.md
      - tutorials/dlshogi.md
      - tutorials/cnn-gomoku.md
      - tutorials/chess-lstm.md
  - How-to guides:
      - For players and coaches:
          - guides/browser.md
          - guides/accounts.md
          - guides/reviewing.md
          - guides/coaching.md
          - guides/practice.md
          - guides/scouting.md
          - guides/imitating.md
          - guides/engines.md
      - For training networks:
          - guides/training.md
          - guides/gpu.md
          - guides/evaluator.md
          - guides/teaching.md
          - guides/matches.md
          - guides/experiments.md
          - guides/custom-networks.md
          - guides/python.md
          - guides/scale.md
          - guides/adding-a-game.md
  - Reference:
      - reference/glossary.md
      - reference/commands.md
      - reference/python.md
      - reference/json.md
      - reference/http-api.md
      - reference/records.md
      - reference/chess.md
      - reference/shogi.md
      - reference/gomoku.md
      - reference/players.md
      - reference/protocols.md
      - reference/networks.md
      - reference/themes.md
      - reference/openings.md
      - reference/outputs.md
      - reference/formats.md
      - benchmarks.md
      - reference/corpus.md
  - Explanation:
      - architecture.md
      - explanation/data.md
      - explanation/training.md
      - explanation/search.md
      - explanation/coach.md
      - explanation/reasons.md
      - explanation/browser-app.md
      - explanation/published-projects.md
