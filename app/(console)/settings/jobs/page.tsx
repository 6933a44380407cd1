export { LanesTable as default } from "@/components/jobs/lanes-table";
