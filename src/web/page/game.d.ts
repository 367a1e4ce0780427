// The bundler imports a script as its text.
declare module "*.game" {
  const text: string;
  export default text;
}
