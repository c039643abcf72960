SET NAMES utf8mb4;
CREATE TABLE customer (
  customer_id INT PRIMARY KEY,
  name VARCHAR(80) NOT NULL,
  email VARCHAR(80),
  last_update TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP
);
INSERT INTO customer VALUES
  (1, 'Amara Okafor', 'amara@example.com', NOW()),
  (2, 'Björn Lind', NULL, NOW() - INTERVAL 1 YEAR),
  (3, 'Chen Wei', 'chen@example.com', NOW() - INTERVAL 5 YEAR);
CREATE USER reader IDENTIFIED BY 'trial-reader';
GRANT SELECT ON customer TO reader;
