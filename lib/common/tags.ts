/** A tag in the one spelling under which it is stored, so that one failure mode is one tag. */
export const spellTag = (tag: string) => tag.normalize("NFC").trim().toLowerCase().replace(/\s+/g, " ");

/** The tags that someone typed, with commas between them. */
export const typedTags = (text: string) => [...new Set(text.split(",").map(spellTag).filter(Boolean))];
