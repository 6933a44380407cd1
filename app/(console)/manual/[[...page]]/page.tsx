export { Manual as default } from "@/components/manual/manual";
