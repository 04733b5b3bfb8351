# The six resources that Berth uses, for a hub without Open Cluster Management. They accept what
# OCM's own CRDs accept, so do not apply them over those.
#
# Berth is built with this file, and checks and defaults every object against it.
apiVersion: v1
kind: List
items:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: managedclusters.cluster.open-cluster-management.io}
    spec:
      group: cluster.open-cluster-management.io
      names: {kind: ManagedCluster, plural: managedclusters, shortNames: [mcl, mcls]}
      scope: Cluster
      versions:
        - name: v1
          served: true
          storage: true
          subresources: {status: {}}
          schema:
            openAPIV3Schema:
              description: A cluster that workloads can be placed on.
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    hubAcceptsClient: {type: boolean}
                    leaseDurationSeconds: {type: integer, format: int32, default: 60}
                    managedClusterClientConfigs:
                      type: array
                      items:
                        type: object
                        required: [url]
                        properties:
                          caBundle: {type: string, format: byte}
                          url: {type: string}
                    taints:
                      description: Keep away placements that do not tolerate them.
                      type: array
                      items:
                        type: object
                        required: [effect, key]
                        properties:
                          effect: &effect
                            type: string
                            enum: [NoSelect, PreferNoSelect, NoSelectIfNew]
                          key: &qualifiedName
                            type: string
                            maxLength: 316
                            pattern: '^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]$'
                          timeAdded: {type: string, format: date-time, nullable: true}
                          value: {type: string, maxLength: 1024}
                status:
                  type: object
                  properties:
                    allocatable: &resources
                      type: object
                      additionalProperties:
                        x-kubernetes-int-or-string: true
                        pattern: '^[-+]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]+)?$'
                    capacity: *resources
                    clusterClaims:
                      description: Facts that the cluster reports about itself.
                      type: array
                      items:
                        type: object
                        properties:
                          name: {type: string, minLength: 1, maxLength: 253}
                          value: {type: string, minLength: 1, maxLength: 1024}
                    conditions: &conditions
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [type]
                      items: &condition
                        type: object
                        required: [lastTransitionTime, message, reason, status, type]
                        properties:
                          lastTransitionTime: {type: string, format: date-time}
                          message: {type: string, maxLength: 32768}
                          observedGeneration: {type: integer, format: int64, minimum: 0}
                          reason:
                            type: string
                            maxLength: 1024
                            pattern: '^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$'
                          status: {type: string, enum: ["True", "False", Unknown]}
                          type: *qualifiedName
                    managedNamespaces:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [clusterSet, name]
                      items:
                        type: object
                        required: [clusterSet, name]
                        properties:
                          clusterSet: {type: string}
                          conditions: *conditions
                          name: &namespaceName
                            type: string
                            maxLength: 63
                            pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$'
                    version:
                      type: object
                      properties:
                        kubernetes: {type: string}

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: managedclustersets.cluster.open-cluster-management.io}
    spec:
      group: cluster.open-cluster-management.io
      names: {kind: ManagedClusterSet, plural: managedclustersets, shortNames: [mclset, mclsets]}
      scope: Cluster
      versions:
        - name: v1beta2
          served: true
          storage: true
          subresources: {status: {}}
          schema:
            openAPIV3Schema:
              description: A group of clusters that can be granted to namespaces.
              type: object
              properties:
                spec:
                  type: object
                  default: {clusterSelector: {selectorType: ExclusiveClusterSetLabel}}
                  properties:
                    clusterSelector:
                      description: >-
                        Members are the clusters whose clusterset label names this set or, with
                        the type LabelSelector, those that labelSelector matches.
                      type: object
                      default: {selectorType: ExclusiveClusterSetLabel}
                      required: [selectorType]
                      properties:
                        labelSelector: &labelSelector
                          type: object
                          x-kubernetes-map-type: atomic
                          properties:
                            matchExpressions: &matchExpressions
                              type: array
                              items:
                                type: object
                                required: [key, operator]
                                properties:
                                  key: {type: string}
                                  operator: {type: string}
                                  values: &strings {type: array, items: {type: string}}
                            matchLabels: {type: object, additionalProperties: {type: string}}
                        selectorType:
                          type: string
                          default: ExclusiveClusterSetLabel
                          enum: [ExclusiveClusterSetLabel, LabelSelector]
                    managedNamespaces:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [name]
                      items:
                        type: object
                        required: [name]
                        properties:
                          name: *namespaceName
                status: &conditionsOnly
                  type: object
                  properties:
                    conditions: {type: array, items: *condition}

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: managedclustersetbindings.cluster.open-cluster-management.io}
    spec:
      group: cluster.open-cluster-management.io
      names:
        kind: ManagedClusterSetBinding
        plural: managedclustersetbindings
        shortNames: [mclsetbinding, mclsetbindings]
      scope: Namespaced
      versions:
        - name: v1beta2
          served: true
          storage: true
          subresources: {status: {}}
          schema:
            openAPIV3Schema:
              description: Grants its namespace the cluster set that has the binding's own name.
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    clusterSet: {type: string, minLength: 1}
                status: *conditionsOnly

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: addonplacementscores.cluster.open-cluster-management.io}
    spec:
      group: cluster.open-cluster-management.io
      names: {kind: AddOnPlacementScore, plural: addonplacementscores}
      scope: Namespaced
      versions:
        - name: v1alpha1
          served: true
          storage: true
          subresources: {status: {}}
          schema:
            openAPIV3Schema:
              description: Scores for the cluster that has the name of this object's namespace.
              type: object
              properties:
                status:
                  type: object
                  properties:
                    conditions: *conditions
                    scores:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [name]
                      items:
                        type: object
                        required: [name, value]
                        properties:
                          name: {type: string}
                          value: {type: integer, format: int32, minimum: -100, maximum: 100}
                    validUntil:
                      description: After this time the scores count as 0.
                      type: string
                      format: date-time

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: placements.cluster.open-cluster-management.io}
    spec:
      group: cluster.open-cluster-management.io
      names: {kind: Placement, plural: placements}
      scope: Namespaced
      versions:
        - name: v1beta1
          served: true
          storage: true
          subresources: {status: {}}
          additionalPrinterColumns:
            - name: Satisfied
              type: string
              jsonPath: '.status.conditions[?(@.type=="PlacementSatisfied")].status'
            - name: Reason
              type: string
              jsonPath: '.status.conditions[?(@.type=="PlacementSatisfied")].reason'
            - {name: Clusters, type: integer, jsonPath: .status.numberOfSelectedClusters}
          schema:
            openAPIV3Schema:
              description: A request for clusters. The answer is in its PlacementDecisions.
              type: object
              required: [spec]
              properties:
                spec:
                  type: object
                  properties:
                    clusterSets:
                      description: The bound sets to choose from. Empty means all of them.
                      type: array
                      items: {type: string}
                    decisionStrategy:
                      description: How the selection is cut into groups, for a staged rollout.
                      type: object
                      properties:
                        groupStrategy:
                          type: object
                          properties:
                            clustersPerDecisionGroup:
                              x-kubernetes-int-or-string: true
                              default: 100%
                              pattern: '^((100|[1-9][0-9]?)%|[1-9][0-9]*)$'
                            decisionGroups:
                              type: array
                              items:
                                type: object
                                required: [groupClusterSelector, groupName]
                                properties:
                                  groupClusterSelector:
                                    type: object
                                    properties:
                                      claimSelector: &claimSelector
                                        type: object
                                        properties:
                                          matchExpressions: *matchExpressions
                                      labelSelector: *labelSelector
                                  groupName:
                                    type: string
                                    pattern: '^[a-zA-Z0-9][-A-Za-z0-9_.]{0,61}[a-zA-Z0-9]$'
                    numberOfClusters:
                      description: How many clusters to select. Without it, all that fit.
                      type: integer
                      format: int32
                    predicates:
                      description: A cluster must match one of these, in all its selectors.
                      type: array
                      items:
                        type: object
                        properties:
                          requiredClusterSelector:
                            type: object
                            properties:
                              celSelector:
                                type: object
                                properties:
                                  celExpressions: *strings
                              claimSelector: *claimSelector
                              labelSelector: *labelSelector
                    prioritizerPolicy:
                      description: How clusters that fit are ranked.
                      type: object
                      properties:
                        configurations:
                          type: array
                          items:
                            type: object
                            required: [scoreCoordinate]
                            properties:
                              scoreCoordinate:
                                type: object
                                required: [type]
                                properties:
                                  addOn:
                                    type: object
                                    required: [resourceName, scoreName]
                                    properties:
                                      resourceName: {type: string}
                                      scoreName: {type: string}
                                  builtIn: {type: string}
                                  type: {type: string, default: BuiltIn, enum: [BuiltIn, AddOn]}
                              weight:
                                {type: integer, format: int32, default: 1, minimum: -10, maximum: 10}
                        mode: {type: string, default: Additive}
                    scoreRateLimit:
                      description: The least time between two writes that change scores alone.
                      type: string
                      default: 1m
                      pattern: '^[0-9]+[hms]$'
                    sortBy: {type: string, default: ClusterName, enum: [ClusterName, Score]}
                    spreadPolicy:
                      description: Topologies to spread over, the outermost first.
                      type: object
                      properties:
                        spreadConstraints:
                          type: array
                          maxItems: 8
                          items:
                            type: object
                            required: [topologyKey, topologyKeyType]
                            properties:
                              maxSkew: {type: integer, format: int32, default: 1, minimum: 1}
                              topologyKey: *qualifiedName
                              topologyKeyType: {type: string, enum: [Label, Claim]}
                              whenUnsatisfiable:
                                type: string
                                default: ScheduleAnyway
                                enum: [DoNotSchedule, ScheduleAnyway]
                    tolerations:
                      type: array
                      items:
                        type: object
                        properties:
                          effect: *effect
                          key: *qualifiedName
                          operator: {type: string, default: Equal}
                          tolerationSeconds: {type: integer, format: int64}
                          value: {type: string, maxLength: 1024}
                status:
                  type: object
                  properties:
                    conditions: *conditions
                    decisionGroups:
                      type: array
                      items:
                        type: object
                        properties:
                          clusterCount: {type: integer, format: int32, default: 0}
                          decisionGroupIndex: {type: integer, format: int32}
                          decisionGroupName: {type: string}
                          decisions: *strings
                    lastScoreUpdateTime: {type: string, format: date-time}
                    numberOfSelectedClusters: {type: integer, format: int32}

  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: placementdecisions.cluster.open-cluster-management.io}
    spec:
      group: cluster.open-cluster-management.io
      names: {kind: PlacementDecision, plural: placementdecisions}
      scope: Namespaced
      versions:
        - name: v1beta1
          served: true
          storage: true
          subresources: {status: {}}
          schema:
            openAPIV3Schema:
              description: One page of the clusters that a placement selects.
              type: object
              properties:
                status:
                  type: object
                  required: [decisions]
                  properties:
                    decisions:
                      type: array
                      items:
                        type: object
                        required: [clusterName, reason]
                        properties:
                          clusterName: {type: string}
                          reason: {type: string}
                          score: {type: integer, format: int64}
