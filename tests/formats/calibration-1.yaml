version: 1
classes:
  person: {threshold: 0.55, slope: 0.8, offset: 1.5}
