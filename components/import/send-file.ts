import { TouchstoneError } from "@/lib/client/error";
import { previewPart, type NamedFile } from "@/lib/common/preview-part";
import type { Answer, Body } from "@/lib/queries/api-types";
import { apiUrl, refusal, upload } from "@/lib/queries/client";
import { withRequestKey } from "@/lib/queries/request-keys";
import type { PreviewRequest } from "@/lib/schemas/import";
import type { ChosenFiles } from "./choose-files";

type Multipart = "multipart/form-data";

function formOf(mapping: object, files: NamedFile[]) {
  const form = new FormData();
  form.set("mapping", JSON.stringify(mapping));
  for (const { name, content } of files) form.append("file", content, name);
  return form;
}

export async function previewFile(file: ChosenFiles, fileOptions: PreviewRequest) {
  const { files, partial } = await previewPart(file.files);
  const mapping: Body<"POST /imports/preview", Multipart>["mapping"] = { ...fileOptions, partial };
  return upload("POST /imports/preview", formOf(mapping, files));
}

const BROKE_OFF =
  "The upload broke off. Check your connection, and choose the file again if it has been edited since you chose it.";

/** Starts an import. Unlike `fetch`, this tells how much of the file has gone. */
export function sendFile(
  file: ChosenFiles,
  mapping: Body<"POST /imports", Multipart>["mapping"],
  onProgress: (share: number) => void,
): Promise<Answer<"POST /imports">> {
  const signature = JSON.stringify([mapping, file.name, file.size, file.lastModified]);
  return withRequestKey(
    signature,
    (key) =>
      new Promise((resolve, reject) => {
        const request = new XMLHttpRequest();
        request.open("POST", apiUrl("POST /imports"));
        request.setRequestHeader("idempotency-key", key);
        request.responseType = "json";
        request.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 0);
        request.onerror = () => reject(new TouchstoneError(0, "unreachable", BROKE_OFF));
        request.onload = () =>
          request.status === 202 ? resolve(request.response) : reject(refusal(request.status, request.response));
        request.send(formOf(mapping, file.files));
      }),
  );
}
