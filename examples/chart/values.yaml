image: web:1
replicas: 3
cpu: "1"
# Adds a VerticalPodAutoscaler.
vpa: false
