namespaces:
  - match: "*"
    profiles: [green]
profiles:
  green:
    plugins:
      LowCarbon: {weight: 3, config: {worst: 500}}
