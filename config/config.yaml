# The default run: SCOP 1.53 with the six core methods. README.md here explains each key.
datasets: [scop-1.53]
methods: [blast, hmm, fisher, spectrum, mismatch, perceptron]
outdir: results

# Departures from a method's defaults, such as {mismatch: {k: 6, m: 2}}.
settings: {}

# The pairs that the papers compare, each drawn if both of its methods are run.
scatter:
  - [hmm, blast]
  - [fisher, hmm]
  - [mismatch, fisher]
  - [mismatch, spectrum]
  - [perceptron, mismatch]

seed: 0
shards: 2
