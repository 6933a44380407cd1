FROM node:24-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build

FROM node:24-bookworm-slim
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund && npm cache clean --force
COPY --from=build /source/bin bin
COPY --from=build /source/dist dist
COPY --from=build /source/docs docs
COPY --from=build /source/CHANGELOG.md ./
COPY --from=build /source/lib/server/platform/db/embedded-worker.mjs lib/server/platform/db/
COPY --from=build /source/prisma/migrations prisma/migrations
RUN ln -s /app/bin/touchstone.mjs /usr/local/bin/touchstone && install -d -o node -g node /data /backups

USER node
ENV TOUCHSTONE_HOST=0.0.0.0 TOUCHSTONE_DATA_DIR=/data
VOLUME /data /backups
# Where `touchstone backup` and `touchstone restore` find a file that is given by its name alone.
WORKDIR /backups
EXPOSE 3000
HEALTHCHECK --start-period=60s CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.PORT || 3000}/api/health`).then((it) => process.exit(it.ok ? 0 : 1))"]
ENTRYPOINT ["touchstone"]
CMD ["serve"]
