# Chooses the settings of our two methods, on the choosing half of the development set. The best variant
# of `relatives` is the default of fused-sequence, and the best of `both` that of fused.
datasets: [development]
homologs: swissprot
methods: []

own_methods:
  sequence: # first the kernel, with no profiles
    method: fused-sequence
    settings: &kernel
      relatives: 0
      matrix: PFASUM43
      sharpness: 0.8
      pair: 0.95
      gap_open: 0.012
      gap_extend: 0.75
      order: 0.2
      ends: 0.45
      like_order: 0.3
      like_amphipathy: 0.15
      power: 0.5
      C: 100
    grid:
      - {}
      - matrix: [BLOSUM62]
      - sharpness: [1]
      - pair: [1]
      - gap_open: [0.025]
      - gap_extend: [0.85]
      - order: [0]
      - ends: [0]
      - like_order: [0]
      - like_amphipathy: [0, 0.4]
      - power: [1]
      - C: [1]

  relatives: # then the profiles, on the best kernel
    method: fused-sequence
    settings:
      <<: *kernel
      relatives: 40
      own: 1.5
    grid:
      - {}
      - relatives: [0]
      - own: [4]

  both:
    method: fused
    settings:
      models: [facebook/esm2_t12_35M_UR50D, facebook/esm2_t30_150M_UR50D]
      depth: 0.5
      weight: 0.3
      power: 0.5
      C: 10
    grid:
      - {}
      - models: [[facebook/esm2_t12_35M_UR50D], [facebook/esm2_t30_150M_UR50D]]
      - {models: [[facebook/esm2_t12_35M_UR50D]], depth: [1]}
      - weight: [0, 0.15, 0.6] # 0 leaves the embeddings out
      - power: [0, 1] # 0 leaves the alignment out
      - C: [1]
