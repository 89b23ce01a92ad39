- op: add
  path: /spec/containers/0/command/-
  value: --event-ttl=1h
