apiVersion: v2
name: web
description: The chart of the tutorial docs/tutorial-helm.md
version: 0.1.0
