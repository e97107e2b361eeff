/** The part of wa-sqlite that its own declarations leave out. */
declare module "@journeyapps/wa-sqlite/src/FacadeVFS.js" {
  export class FacadeVFS {
    constructor(name: string, module: unknown);
  }
}
