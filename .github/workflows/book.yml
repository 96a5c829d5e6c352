name: Book

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

env:
  MARKOVLIB_DATA: ${{ github.workspace }}/.cache/data
  CHROMIUM: google-chrome # the runner's own, whose sandbox Ubuntu allows

jobs:
  test:
    if: github.event_name != 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.13"]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - name: Cache the labs' data and the browser's NumPy
        uses: actions/cache@v5
        with:
          path: .cache
          key: downloads-${{ hashFiles('markovlib/corpus/**', 'web/requirements.txt') }}
          restore-keys: downloads-
      - run: make lint
      - run: make data
      - run: make pdf
      - run: make test
      - run: .ci/wheel
      - if: matrix.python == '3.13'
        uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  deploy:
    if: github.ref == 'refs/heads/main'
    needs: test
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    concurrency: pages
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

  unpinned:
    name: Fresh install with the newest versions
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-node@v5
        with:
          node-version: lts/*
      - run: pip install --editable ".[test]"
      - run: markovlib data
      - run: pytest
