# Berth's side, for `price-list prices.yaml 9443` on the same host.
namespaces:
  - match: "*"
    profiles: [thrifty]
profiles:
  thrifty:
    selection: Sticky
    extenders:
      - name: prices
        address: 127.0.0.1:9443
        plaintext: true
        filter: true
        prioritize: true
        weight: 5
        labels: [region]
        claims: []
