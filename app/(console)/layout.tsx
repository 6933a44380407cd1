export { ConsoleShell as default } from "@/components/shell/console-shell";
