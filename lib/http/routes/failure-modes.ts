import { z } from "zod";
import { route } from "@/lib/http/route";
import {
  failureModeQuerySchema,
  failureModesSchema,
  newPropertySchema,
  proposalRequestSchema,
  proposalsSchema,
} from "@/lib/schemas/failure-modes";
import {
  caseNotesSchema,
  newNoteSchema,
  taggedSchema,
  taggingSchema,
  tagListQuerySchema,
  tagListSchema,
  tagRenameSchema,
} from "@/lib/schemas/notes";
import { declaredSchema } from "@/lib/schemas/task";
import { addNote, deleteNote, getCaseNotes } from "@/lib/server/evidence/notes/case-notes";
import { renameTag, tagCases } from "@/lib/server/evidence/notes/edit-tags";
import { listCaseTags } from "@/lib/server/evidence/notes/read-tags";
import { addProperty } from "@/lib/server/features/failure-modes/add-property";
import { getFailureModes } from "@/lib/server/features/failure-modes/get-failure-modes";
import { proposeFailureModes } from "@/lib/server/features/failure-modes/propose-failure-modes";

export const failureModeRoutes = [
  route("GET /tasks/{task}/failure-modes", getFailureModes, {
    id: "getFailureModes",
    summary: "Measure the pass rate and rank the failure modes, from people's labels",
    query: failureModeQuerySchema,
    response: failureModesSchema,
  }),
  route("POST /tasks/{task}/failure-modes/proposals", proposeFailureModes, {
    id: "proposeFailureModes",
    summary: "Have a model group people's notes into failure modes, storing nothing",
    body: proposalRequestSchema,
    response: proposalsSchema,
  }),
  route("POST /tasks/{task}/properties", addProperty, {
    id: "addProperty",
    summary: "Add a property for people to label, with its rubric",
    body: newPropertySchema,
    response: declaredSchema,
  }),
  route("GET /tasks/{task}/cases/{id}/notes", getCaseNotes, {
    id: "getCaseNotes",
    summary: "Read a case's notes and tags",
    response: caseNotesSchema,
  }),
  route("POST /tasks/{task}/cases/{id}/notes", addNote, {
    id: "addNote",
    summary: "Write a note on a case, which is no verdict",
    body: newNoteSchema,
    response: z.object({ id: z.int() }),
  }),
  route("DELETE /tasks/{task}/cases/{id}/notes/{note}", deleteNote, {
    id: "deleteNote",
    summary: "Delete a note",
  }),
  route("GET /tasks/{task}/tags", listCaseTags, {
    id: "listCaseTags",
    summary: "List the tags in use",
    query: tagListQuerySchema,
    response: tagListSchema,
  }),
  route("POST /tasks/{task}/tags", tagCases, {
    id: "tagCases",
    summary: "Put tags on cases, or take them off",
    body: taggingSchema,
    response: taggedSchema,
  }),
  route("POST /tasks/{task}/tag-renames", renameTag, {
    id: "renameTag",
    summary: "Rename a tag, or merge it into another",
    body: tagRenameSchema,
    response: taggedSchema,
  }),
];
