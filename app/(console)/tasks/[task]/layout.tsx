export { TaskShell as default } from "@/components/shell/task-shell";
