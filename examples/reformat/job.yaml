# One read of `customers` feeds a table and a CSV file, each shaped in its own way.
# Connections: `crm` and `reports` are databases, and `exports` is a folder.
name: reformat
source:
  connection: crm
  tables: customers
targets:
  - connection: reports
    limit: 100
  - connection: exports
    into: personout.csv
    filter: state = 'CA'
    set:
      ssn: substring(ssn, 6, 4)
    select: [id, ssn, city, state, zip, last_name, first_name]
    limit: 50
