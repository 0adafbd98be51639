schema_version: 1
source: 20newsgroups
classes:
  pc: comp.sys.ibm.pc.hardware
  mac: comp.sys.mac.hardware
