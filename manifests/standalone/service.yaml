apiVersion: v1
kind: Service
metadata:
  name: berth
  namespace: open-cluster-management-hub
  labels: {app.kubernetes.io/name: berth}
spec:
  selector: {app.kubernetes.io/name: berth}
  ports:
    - {name: https, port: 8443, targetPort: https}
    - {name: grpc, port: 8444, targetPort: grpc}
