apiVersion: v2
name: rowferry
description: A Rowferry controller on PostgreSQL, and pools of agents.
version: 0.1.0
appVersion: 0.1.0
