"use client";

// A boundary inside the layout, so that the navigation outlives a broken page.
export { BrokenPage as default } from "@/components/shell/broken-page";
