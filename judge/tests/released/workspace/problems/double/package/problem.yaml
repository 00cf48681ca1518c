name: Double
limits:
  memory: 512
validator_flags: float_tolerance 0.01
