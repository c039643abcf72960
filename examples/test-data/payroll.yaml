description: Ten payroll rows, and all that hangs from their employees and departments
connections:
  production: {properties: source_db.properties}
  test: {properties: target_db.properties}
source:
  connection: production
  subset:
    root: payroll
    limit: 10
    traverse: full # `related` stops at employee, department and organization
targets:
  - connection: test
    create: all
