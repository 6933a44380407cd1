# POSTGRES_PASSWORD=$(openssl rand -hex 16) docker compose up. Keep the password, in .env for one.
services:
  touchstone:
    build: .
    restart: unless-stopped
    stop_grace_period: 35s
    ports:
      - 127.0.0.1:3000:3000
    environment:
      DATABASE_URL: postgres://touchstone:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}@postgres/touchstone
      TOUCHSTONE_URL: ${TOUCHSTONE_URL:-http://localhost:3000}
      TOUCHSTONE_SECRET: ${TOUCHSTONE_SECRET:-}
      TOUCHSTONE_ADMIN_EMAIL: ${TOUCHSTONE_ADMIN_EMAIL:-}
      TOUCHSTONE_ADMIN_PASSWORD: ${TOUCHSTONE_ADMIN_PASSWORD:-}
      TOUCHSTONE_SELF_APPROVAL: ${TOUCHSTONE_SELF_APPROVAL:-}
      TOUCHSTONE_KEY_RATE_LIMIT: ${TOUCHSTONE_KEY_RATE_LIMIT:-}
      TOUCHSTONE_OIDC_ISSUER: ${TOUCHSTONE_OIDC_ISSUER:-}
      TOUCHSTONE_OIDC_CLIENT_ID: ${TOUCHSTONE_OIDC_CLIENT_ID:-}
      TOUCHSTONE_OIDC_CLIENT_SECRET: ${TOUCHSTONE_OIDC_CLIENT_SECRET:-}
      TOUCHSTONE_OIDC_NAME: ${TOUCHSTONE_OIDC_NAME:-}
      TOUCHSTONE_OIDC_TRUST_EMAIL: ${TOUCHSTONE_OIDC_TRUST_EMAIL:-}
      TOUCHSTONE_LOG_LEVEL: ${TOUCHSTONE_LOG_LEVEL:-}
      HTTPS_PROXY: ${HTTPS_PROXY:-}
      NO_PROXY: ${NO_PROXY:-}
    volumes:
      - backups:/backups
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: touchstone
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=touchstone]
      interval: 2s
      retries: 30

volumes:
  backups:
  postgres:
