{apiVersion: v1, kind: Pod, metadata: {name: late}, spec: {containers: [{name: c, image: "c:1"}]}}
