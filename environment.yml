name: classlib
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - pip
  - beautifulsoup4
  - charset-normalizer
  - contourpy
  - filelock
  - fonttools
  - jinja2
  - jupyterlab>=4.6
  - lazy-loader
  - markdown-it-py
  - matplotlib>=3.10
  - nbgrader>=0.9.5,<0.10
  - nh3
  - numpy>=2
  - pandas>=2.2
  - pillow
  - psutil
  - pygments
  - python-dateutil
  - rapidfuzz
  - rich
  - scikit-learn>=1.8
  - scipy
  - seaborn>=0.13
  - statsmodels>=0.14.5
  # pip adds classlib, and those of its dependencies that conda-forge lacks.
  - pip:
      - -e .
