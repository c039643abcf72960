connections:
  reports:
    url: jdbc:sqlserver://sqlserver;databaseName=reports;trustServerCertificate=true
    user: sa
    password: ${REPORTS_PASSWORD}
    write: true
  bucket:
    url: s3://drop
    endpoint: http://minio:9000
    region: us-east-1
    access_key: rowferry
    secret_key: ${BUCKET_SECRET}
    publishers: fleet
