import { useQuery } from "@tanstack/react-query";
import { MANUAL_FILES_ROOT } from "@/lib/common/manual";

/** A page of the manual as Markdown, or null if there is no such page. */
export const useManualFile = (file: string) =>
  useQuery({
    queryKey: ["manual", file],
    staleTime: "static",
    async queryFn({ signal }) {
      const response = await fetch(MANUAL_FILES_ROOT + file, { signal });
      if (response.status === 404) return null;
      if (!response.ok) throw new Error(`The manual could not be loaded: the server answered ${response.status}.`);
      return response.text();
    },
  });
