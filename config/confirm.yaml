# Sets our two methods against their own parts, on the half of the development set that is held back.
datasets: [confirmation]
homologs: swissprot
methods: [fused-sequence, fused, profile-alignment]

own_methods:
  no-profiles: {method: fused-sequence, settings: {relatives: 0}}
  no-context: {method: fused-sequence, settings: &plain {order: 0, ends: 0, like_order: 0, like_amphipathy: 0}}
  neither: {method: fused-sequence, settings: {<<: *plain, relatives: 0}}
  no-embeddings: {method: fused, settings: {weight: 0}}
  no-alignment: {method: fused, settings: {power: 0}}
