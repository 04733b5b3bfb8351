apiVersion: apps/v1
kind: Deployment
metadata:
  name: berth
  namespace: open-cluster-management-hub
  labels: {app.kubernetes.io/name: berth}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: berth}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  template:
    metadata:
      labels: {app.kubernetes.io/name: berth}
    spec:
      serviceAccountName: berth
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: berth}
      containers:
        - name: berth
          # Build it from the Dockerfile, push it, and name it in your overlay's `images`.
          image: berth:0.1.0
          args: [/placement, controller, --log-format=json]
          ports:
            - {name: https, containerPort: 8443}
            - {name: grpc, containerPort: 8444}
          livenessProbe:
            httpGet: {path: /livez, port: https, scheme: HTTPS}
          readinessProbe:
            httpGet: {path: /readyz, port: https, scheme: HTTPS}
          resources:
            requests: {cpu: 50m, memory: 128Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: serving-cert, mountPath: /var/run/secrets/serving-cert, readOnly: true}
      volumes:
        # Until this TLS Secret exists, each pod signs a certificate of its own.
        - name: serving-cert
          secret: {secretName: berth-serving-cert, optional: true}
