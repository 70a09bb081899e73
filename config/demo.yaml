# The bundled Swiss-Prot segments, whose SCOP labels are transferred by alignment.
datasets: [demo]
shards: 1
