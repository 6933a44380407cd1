-- CreateTable
CREATE TABLE "shared_secret" (
    "id" INTEGER NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "shared_secret_pkey" PRIMARY KEY ("id")
);
