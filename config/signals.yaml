# The sets of labelled DNA windows that the target `signals` runs, each with its methods' settings.
signals:
  splice-sites: # C. elegans acceptors (Ben-Hur et al. 2008); the files cover different chromosomes
    folder: splice-sites
    methods: {gc: {}, weighted-degree: {}, weighted-degree-shifts: {}}
    train:
      file: C_elegans_acc_100000.fasta.bz2
      sha256: d83d8337e824eb902a072f6540a267215a098ddccac57855d35aea532bece1ec
      urls: [https://raw.githubusercontent.com/ratschlab/easysvm/2370486ffda20f7465bf48b14920b84c0122cb62/data/C_elegans_acc_100000.fasta.bz2]
    test:
      file: C_elegans_acc_modsel.fasta.bz2
      sha256: e5d59444e1d8659fbc08fba67a7c5b70288cab2bea15decff2263e528feb9b31
      urls: [https://raw.githubusercontent.com/ratschlab/easysvm/2370486ffda20f7465bf48b14920b84c0122cb62/data/C_elegans_acc_modsel.fasta.bz2]

  CTCF: # ENCODE binding sites, as FastSK split them (Blakely et al. 2020)
    folder: binding-sites
    methods: {gc: {}, mismatch-dna: {}, weighted-degree-shifts: {}, regulatory-modules: {}, fused-dna: {}}
    train:
      file: CTCF.train.fasta
      sha256: 071a49683e6c7705cc324c9a5e326e7e086cde07b37749635ccbb5fd8562a1c3
      urls: [https://raw.githubusercontent.com/QData/FastSK/d275a232cea129299021051cd6ac94d2296e83c8/data/CTCF.train.fasta]
    test:
      file: CTCF.test.fasta
      sha256: 45d202d96c21ade343399c4642e57746df4a9c2f118c06073ee4fa2df3d4ecf0
      urls: [https://raw.githubusercontent.com/QData/FastSK/d275a232cea129299021051cd6ac94d2296e83c8/data/CTCF.test.fasta]

  SIN3A:
    folder: binding-sites
    methods: {gc: {}, mismatch-dna: {}, weighted-degree-shifts: {}, regulatory-modules: {}, fused-dna: {}}
    train:
      file: SIN3A.train.fasta
      sha256: 3bf1b33738eb60538569b10d5b5b20769e908c1ccb2ac2052b0a7534d81a4931
      urls: [https://raw.githubusercontent.com/QData/FastSK/d275a232cea129299021051cd6ac94d2296e83c8/data/SIN3A.train.fasta]
    test:
      file: SIN3A.test.fasta
      sha256: 8faae06d440f9644cbde7130a111ce95b0d54ce14778ac65e6306bf8ba9ddfb1
      urls: [https://raw.githubusercontent.com/QData/FastSK/d275a232cea129299021051cd6ac94d2296e83c8/data/SIN3A.test.fasta]
