apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: websites.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Website, plural: websites, singular: website, shortNames: [site]}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.ready}
      selectableFields: [{jsonPath: .spec.image}]
      additionalPrinterColumns:
        - {name: Image, type: string, jsonPath: .spec.image}
        - {name: Wanted, type: integer, jsonPath: .spec.replicas}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [image]
              properties:
                image: {type: string, pattern: "^[a-z]"}
                replicas: {type: integer, minimum: 0, default: 1}
                routes:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [path]
                  items:
                    type: object
                    required: [path]
                    properties:
                      path: {type: string}
                      mode: {type: string, enum: [open, closed]}
            status:
              type: object
              properties:
                ready: {type: integer}
