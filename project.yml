title: "Train, optimize and package a pipeline"
description: >
  `python -m spacy project run all` ends with `en_epre` installed, and
  `python -m spacy project run all . --vars.corpus ade` with `en_epre_ade`.
  The corpora and their settings are in `assets/corpora.toml`.

vars:
  # starter, ade, ade1, ade2, scierc, conll04, webnlg, webnlg_star, nyt, duie2, cpie,
  # tempeval3, tlink_c, matres or tbdense
  corpus: "starter"
  # A folder that holds the corpus's files, to use instead of downloading them.
  source: "upstream"
  # A GPU's number, -1 for the CPU, or auto for a GPU if there is one.
  gpu: "auto"
  # These replace the corpus's own encoder and number of training steps.
  encoder: "default"
  steps: "default"

directories: ["corpus", "training", "packages"]

workflows:
  all: [fetch, convert, train, evaluate, optimize, package, install]

commands:
  - name: fetch
    help: "Download or copy the corpus, and verify its checksums"
    script:
      - 'python -m scripts.fetch ${vars.corpus} "${vars.source}"'

  - name: convert
    help: "Convert it to DocBins for training, dev and test"
    script:
      - "python -m scripts.convert ${vars.corpus}"
    deps: ["corpus/${vars.corpus}/raw"]
    outputs:
      - "corpus/${vars.corpus}/train.spacy"
      - "corpus/${vars.corpus}/dev.spacy"
      - "corpus/${vars.corpus}/test.spacy"

  - name: train
    help: "Train, or resume an interrupted run"
    script:
      - 'python -m scripts.train ${vars.corpus} --gpu=${vars.gpu} "--encoder=${vars.encoder}" --steps=${vars.steps}'
    deps:
      - "assets/corpora.toml"
      - "configs"
      - "corpus/${vars.corpus}/train.spacy"
      - "corpus/${vars.corpus}/dev.spacy"
    outputs: ["training/${vars.corpus}/model-best"]

  - name: evaluate
    help: "Score the trained pipeline on the test set"
    script:
      - "python -m spacy_triples evaluate training/${vars.corpus}/model-best corpus/${vars.corpus}/test.spacy"
    deps: ["training/${vars.corpus}/model-best"]

  - name: optimize
    help: "Calibrate scores and add the int8 encoder, both on the dev set"
    script:
      - "python -m spacy_triples optimize training/${vars.corpus}/model-best -o training/${vars.corpus}/optimized --dev corpus/${vars.corpus}/dev.spacy --fit-thresholds --overwrite"
    deps: ["training/${vars.corpus}/model-best", "corpus/${vars.corpus}/dev.spacy"]
    outputs: ["training/${vars.corpus}/optimized"]

  - name: package
    help: "Build the pipeline's wheel and ours"
    script:
      - "python -m scripts.package ${vars.corpus}"
    deps: ["training/${vars.corpus}/optimized"]

  - name: install
    help: "Install the pipeline, and print the command that installs it elsewhere"
    script:
      - "python -m scripts.install ${vars.corpus}"
    deps: ["packages/${vars.corpus}"]
