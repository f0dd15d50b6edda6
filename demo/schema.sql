-- A small shop. mappings/mappings.yaml says which cache keys depend on which rows.

CREATE TABLE categories (
  id integer PRIMARY KEY,
  name text NOT NULL
);

CREATE TABLE products (
  id integer PRIMARY KEY,
  version integer NOT NULL DEFAULT 1,
  category_id integer NOT NULL REFERENCES categories,
  name text NOT NULL,
  price numeric(10, 2) NOT NULL
);

INSERT INTO categories VALUES (1, 'Kitchen'), (2, 'Garden');

INSERT INTO products (id, category_id, name, price) VALUES
  (1, 1, 'Kettle', 39.00),
  (2, 1, 'Teapot', 24.50),
  (3, 1, 'Bread knife', 18.00),
  (4, 2, 'Watering can', 15.90),
  (5, 2, 'Trowel', 8.75);
