CREATE TABLE "keyed_requests" (
    "id" TEXT NOT NULL,
    "claim" TEXT NOT NULL,
    "alive_at" TIMESTAMPTZ(3) NOT NULL,
    "sealed" TEXT,
    "quotes_cases" BOOLEAN NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "keyed_requests_pkey" PRIMARY KEY ("id")
);
