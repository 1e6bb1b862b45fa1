# PICTURES=~/Pictures HUEDEX_TOKEN=... POSTGRES_PASSWORD=... docker compose up
services:
  huedex:
    build: .
    command: [serve, /pictures, --uploads, --addr, ":7483", --no-open]
    environment:
      HUEDEX_INDEX: postgres://huedex@database/huedex
      PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
      HUEDEX_TOKEN: ${HUEDEX_TOKEN:?choose a token for the server}
      # A folder belongs to its host, and a container's own name changes.
      HUEDEX_HOST: compose
    ports: ["127.0.0.1:7483:7483"]
    volumes:
      - ${PICTURES:?name a folder of pictures}:/pictures:ro
      # Thumbnails, and the mirror that searches read. Both can be made again.
      - cache:/data
    depends_on:
      database: { condition: service_healthy }

  database:
    image: pgvector/pgvector:0.8.6-pg17
    shm_size: 1g
    environment:
      POSTGRES_USER: huedex
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, huedex]
      interval: 2s
      retries: 30

volumes:
  cache:
  database:
