# Two families of SCOP 1.53: a quick check on real data. `make smoke` runs it.
families: ["1.27.1.1", "3.32.1.8"]
outdir: results/smoke
shards: 1
