connections:
  shop:
    url: mysql://mysql/shop
    user: reader
    password: ${SHOP_PASSWORD}
  bucket:
    url: s3://drop
    endpoint: http://minio:9000
    region: us-east-1
    access_key: rowferry
    secret_key: ${BUCKET_SECRET}
    write: true
    recipients: fleet
