# What the target `secondary` runs. The chains are Zhou & Troyanskaya's (2014) and Cuff & Barton's (1999).
secondary:
  # Add hmm-profiles with `homologs`, and hmm-esm with the optional extra.
  methods: [chou-fasman, gor, gor-pairs, simple-hmm, hmm-counts, hmm]
  most_chains: 1500 # on which those two train, since each chain's features are slow to make
  esm: facebook/esm2_t12_35M_UR50D
  folder: secondary-structure
  train:
    file: cb6133filtered.npy.csv
    sha256: 529a1c20b43de13c70635b5354e36015bfe96d98224d30b12f4d588865858e60
    urls: [https://raw.githubusercontent.com/idrori/cu-ssp/9fb9d1a54afa87e75fc9d70fb3bb7cc7d4009a73/model_3/cb6133filtered.npy.csv]
  test:
    file: cb513.npy.csv
    sha256: 3d37f92c42a881e90f4fb0afcd5c1bff233d7a2a4c95fcfed9af7bc6e2b63b54
    urls: [https://raw.githubusercontent.com/idrori/cu-ssp/9fb9d1a54afa87e75fc9d70fb3bb7cc7d4009a73/model_3/cb513.npy.csv]
