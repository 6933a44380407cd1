import NextAuth from "next-auth";
import { NextRequest } from "next/server";
import { parseJson } from "@/lib/common/json";
import { isProblem } from "@/lib/common/problem";
import { authOptions } from "@/lib/http/auth-options";
import { readText } from "@/lib/http/read-body";

type Context = { params: Promise<{ nextauth: string[] }> };

const BODY_BYTES = 1024 * 1024;

export const GET = (request: NextRequest, context: Context): Promise<Response> =>
  NextAuth(request, context, authOptions());

/** NextAuth would read a body of any size, and answer malformed JSON with a 500. */
export async function POST(request: NextRequest, context: Context): Promise<Response> {
  try {
    const body = await readText(request, BODY_BYTES);
    if (request.headers.get("content-type")?.includes("application/json")) parseJson(body);
    return await GET(new NextRequest(request.url, { method: "POST", headers: request.headers, body }), context);
  } catch (error) {
    if (!isProblem(error)) throw error;
    return Response.json({ error: { code: error.code, message: error.message } }, { status: error.status });
  }
}
